import * as z from "zod";
import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done, pageOf } from "@/lib/model/views/common";
import {
  ConnectionChange,
  ConnectionDraft,
  ConnectionRemoval,
  ConnectionTest,
  ConnectionView,
  NewConnection,
  OneConnection,
  SealedConnection,
} from "@/lib/model/views/connections";
import { changeConnection, createConnection, removeConnection } from "@/lib/services/connections/change";
import { readSealedConnection } from "@/lib/services/connections/find";
import { listConnections, readConnection } from "@/lib/services/connections/read";
import { testConnection, testDraft } from "@/lib/services/connections/test";

export const CONNECTION_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/connections",
    summary: "Connections, stored or from the environment, without their secrets",
    input: z.object({}),
    output: pageOf(ConnectionView),
    run: listConnections,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/connections",
    summary: "Add a connection",
    input: NewConnection,
    output: ConnectionView,
    run: createConnection,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/connections/test",
    summary: "Test a connection before adding it",
    input: ConnectionDraft,
    output: ConnectionTest,
    run: testDraft,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/connections/{name}",
    summary: "A connection, and what uses it",
    input: OneConnection,
    output: ConnectionView,
    run: readConnection,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/connections/{name}",
    summary: "Change a connection's URL or secret",
    input: ConnectionChange,
    output: ConnectionView,
    run: changeConnection,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/connections/{name}",
    summary: "Remove a connection",
    input: ConnectionRemoval,
    output: Done,
    run: removeConnection,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/connections/{name}/test",
    summary: "Test a connection as it is, or with a change that is not saved yet",
    input: ConnectionChange,
    output: ConnectionTest,
    run: testConnection,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/connections/{name}/sealed",
    summary: "A connection's URL, which only the server's key opens",
    input: OneConnection,
    output: SealedConnection,
    run: readSealedConnection,
  }),
];
