// What the form asks of each engine.
import { Boxes, Database, Layers, type LucideIcon, Radio } from "lucide-react";
import type { Engine } from "@/lib/model/connection";

/** A part of the URL, or one of its options. */
export type FieldKey = "host" | "port" | "user" | "path0" | "path1" | `option:${string}`;

export interface FieldSpec {
  key: FieldKey;
  label: string;
  /** In sixths of the form. */
  width: 2 | 3 | 4 | 6;
  required?: boolean;
  placeholder?: string;
  hint?: string;
  /** Labels by value. */
  choices?: Record<string, string>;
}

interface EngineSpec {
  label: string;
  Icon: LucideIcon;
  place: FieldSpec[];
  user: FieldSpec;
  secret: { label: string; required?: boolean; hint?: string };
  security: FieldSpec[];
  /** For the field that takes the other options. */
  example: string;
}

const TLS: FieldSpec = {
  key: "option:sslmode",
  label: "TLS",
  width: 3,
  choices: {
    "": "Verified (off on localhost)",
    "verify-full": "Always verified",
    "no-verify": "On, but not verified",
    disable: "Off",
  },
};

export const ENGINE_SPECS: Record<Engine, EngineSpec> = {
  postgresql: {
    label: "PostgreSQL",
    Icon: Database,
    place: [
      { key: "host", label: "Host", width: 4, required: true, placeholder: "db.example.com" },
      { key: "port", label: "Port", width: 2, placeholder: "5432" },
      { key: "path0", label: "Database", width: 6, placeholder: "The user's name unless set" },
    ],
    user: { key: "user", label: "User", width: 3, required: true },
    secret: { label: "Password" },
    security: [TLS],
    example: "sslrootcert=/etc/ca.pem",
  },
  trino: {
    label: "Trino",
    Icon: Boxes,
    place: [
      { key: "host", label: "Host", width: 4, required: true, placeholder: "trino.example.com" },
      { key: "port", label: "Port", width: 2, placeholder: "443" },
      { key: "path0", label: "Catalog", width: 3, placeholder: "Optional" },
      { key: "path1", label: "Schema", width: 3, placeholder: "Optional" },
    ],
    user: { key: "user", label: "User", width: 3, required: true },
    secret: { label: "Password or token" },
    security: [
      { key: "option:auth", label: "Sign in with", width: 3, choices: { "": "A password", token: "A JWT token" } },
      TLS,
    ],
    example: "session.query_max_memory=10GB",
  },
  databricks: {
    label: "Databricks",
    Icon: Layers,
    place: [
      { key: "host", label: "Server hostname", width: 6, required: true, placeholder: "dbc-1a2b.cloud.databricks.com" },
      {
        key: "path0",
        label: "HTTP path or warehouse ID",
        width: 6,
        required: true,
        placeholder: "/sql/1.0/warehouses/1234567890abcdef",
        hint: "Both are under Connection details, on the SQL warehouse's page.",
      },
      { key: "option:catalog", label: "Catalog", width: 3, placeholder: "Optional" },
      { key: "option:schema", label: "Schema", width: 3, placeholder: "Optional" },
    ],
    user: { key: "user", label: "Client ID", width: 3, placeholder: "Empty for an access token" },
    secret: { label: "Access token or client secret", required: true },
    security: [],
    example: "sslrootcert=/etc/ca.pem",
  },
  kafka: {
    label: "Kafka",
    Icon: Radio,
    place: [
      {
        key: "host",
        label: "Brokers",
        width: 6,
        required: true,
        placeholder: "kafka-1.example.com:9092, kafka-2.example.com:9092",
      },
    ],
    user: { key: "user", label: "User", width: 3, placeholder: "Empty without SASL" },
    secret: { label: "Password" },
    security: [
      {
        key: "option:mechanism",
        label: "SASL mechanism",
        width: 3,
        choices: { "": "SCRAM-SHA-512", "scram-sha-256": "SCRAM-SHA-256", plain: "PLAIN" },
      },
      TLS,
    ],
    example: "sslrootcert=/etc/ca.pem",
  },
};
