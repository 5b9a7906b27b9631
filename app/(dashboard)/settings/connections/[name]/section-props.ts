import type { Actor } from "@/lib/model/actor";
import type { ConnectionView } from "@/lib/model/views/connections";
import type { SearchParams } from "@/lib/pages/request";

export interface SectionProps {
  actor: Actor;
  connection: ConnectionView;
  searchParams: SearchParams;
}
