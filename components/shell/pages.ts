import {
  ArrowBigUpDash,
  BellOff,
  DatabaseZap,
  GitCompareArrows,
  Inbox,
  LayoutDashboard,
  type LucideIcon,
  Merge,
  Network,
  Plug,
  Settings,
  Siren,
  Table2,
  TrendingUp,
  Upload,
  Workflow,
} from "lucide-react";

export interface PageLink {
  href: string;
  label: string;
  Icon: LucideIcon;
}

/** In the sidebar's order. */
export const PAGE_GROUPS: { heading?: string; pages: PageLink[] }[] = [
  {
    pages: [
      { href: "/", label: "Overview", Icon: LayoutDashboard },
      { href: "/incidents", label: "Incidents", Icon: Siren },
    ],
  },
  {
    heading: "Explore",
    pages: [
      { href: "/datasets", label: "Datasets", Icon: Table2 },
      { href: "/schemas", label: "Schemas", Icon: DatabaseZap },
      { href: "/pipelines", label: "Pipelines", Icon: Workflow },
      { href: "/drop-rates", label: "Drop rates", Icon: TrendingUp },
      { href: "/lineage", label: "Lineage", Icon: Network },
    ],
  },
  {
    heading: "Review",
    pages: [
      { href: "/quarantine", label: "Quarantine", Icon: Inbox },
      { href: "/promotions", label: "Promotions", Icon: ArrowBigUpDash },
      { href: "/diffs", label: "Diffs", Icon: GitCompareArrows },
    ],
  },
];

export const SETUP_PAGES: PageLink[] = [
  { href: "/import", label: "Import", Icon: Upload },
  { href: "/integrations", label: "Integrations", Icon: Plug },
  { href: "/settings", label: "Settings", Icon: Settings },
];

export const SIDEBAR_PAGES: PageLink[] = [...PAGE_GROUPS.flatMap(({ pages }) => pages), ...SETUP_PAGES];

/** These have no place in the sidebar, and the search finds them. */
export const INNER_PAGES: PageLink[] = [
  { href: "/incidents/silences", label: "Silences", Icon: BellOff },
  { href: "/merges", label: "Suggested merges", Icon: Merge },
  ...Object.entries({
    tokens: "API tokens",
    owners: "Owners",
    users: "Users",
    teams: "Teams",
    connections: "Connections",
    workers: "Workers",
    channels: "Alert channels",
    deliveries: "Alert deliveries",
    audit: "Audit log",
  }).map(([tab, label]) => ({ href: `/settings/${tab}`, label, Icon: Settings })),
];

/** The entry of the sidebar that a path is under. */
export function sectionOf(path: string): string {
  const first = path.split("/")[1] ?? "";
  return first === "merges" ? "/datasets" : `/${first}`;
}
