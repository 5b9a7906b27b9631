import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { OneDataset, pageOf } from "@/lib/model/views/common";
import {
  ContractEntry,
  ContractReceipt,
  ContractsQuery,
  ContractView,
  OneContract,
  SentContract,
} from "@/lib/model/views/contract";
import { listContracts } from "@/lib/services/contracts/list";
import { readContract } from "@/lib/services/contracts/read";
import { receiveContract } from "@/lib/services/schedule/register";

export const CONTRACT_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/api/v1/contracts",
    summary: "Record a version of a contract",
    input: SentContract,
    output: ContractReceipt,
    run: receiveContract,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/contract",
    summary: "A dataset's current contract",
    input: OneDataset,
    output: ContractView,
    run: readContract,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/contracts",
    summary: "The history of a dataset's contract, newest first",
    input: ContractsQuery,
    output: pageOf(ContractEntry),
    run: listContracts,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/contracts/{version}",
    summary: "One version of a dataset's contract",
    input: OneContract,
    output: ContractView,
    run: readContract,
  }),
];
