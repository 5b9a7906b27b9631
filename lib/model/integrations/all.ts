import { DBT, GREAT_EXPECTATIONS, SODA } from "./checkers";
import { DQX, LAKEFLOW, SYSTEM_TABLES } from "./databricks";
import { ANY_SCRIPT, DATABASES, KAFKA, OPENLINEAGE, QUARANTINE_TABLES } from "./general";
import type { Integration } from "./integration";

export const INTEGRATIONS: [Integration, ...Integration[]] = [
  DBT,
  GREAT_EXPECTATIONS,
  SODA,
  OPENLINEAGE,
  LAKEFLOW,
  DQX,
  SYSTEM_TABLES,
  QUARANTINE_TABLES,
  ANY_SCRIPT,
  DATABASES,
  KAFKA,
];
