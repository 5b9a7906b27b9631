import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { ById } from "@/lib/model/views/access";
import { Done, InEnvironment } from "@/lib/model/views/common";
import { OwnerRuleInput, OwnerRuleView, OwnersView } from "@/lib/model/views/owners";
import { removeOwnerRule, saveOwnerRule } from "@/lib/services/owners/change-rules";
import { readOwners } from "@/lib/services/owners/read";

export const OWNER_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/owners",
    summary: "Owning teams and where their alerts go, owner rules, and datasets without an owner",
    input: InEnvironment,
    output: OwnersView,
    run: readOwners,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/owners/rules",
    summary: "Give a team the datasets of a schema that have no stated owner",
    input: OwnerRuleInput,
    output: OwnerRuleView,
    run: saveOwnerRule,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/owners/rules/{id}",
    summary: "Remove an owner rule",
    input: ById,
    output: Done,
    run: removeOwnerRule,
  }),
];
