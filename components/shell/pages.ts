import {
  ArrowBigUpDash,
  DatabaseZap,
  GitCompareArrows,
  Inbox,
  LayoutDashboard,
  type LucideIcon,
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

export const DATA_PAGES: PageLink[] = [
  { href: "/", label: "Overview", Icon: LayoutDashboard },
  { href: "/incidents", label: "Incidents", Icon: Siren },
  { href: "/datasets", label: "Datasets", Icon: Table2 },
  { href: "/schemas", label: "Schemas", Icon: DatabaseZap },
  { href: "/drop-rates", label: "Drop rates", Icon: TrendingUp },
  { href: "/pipelines", label: "Pipelines", Icon: Workflow },
  { href: "/quarantine", label: "Quarantine", Icon: Inbox },
  { href: "/promotions", label: "Promotions", Icon: ArrowBigUpDash },
  { href: "/diffs", label: "Diffs", Icon: GitCompareArrows },
  { href: "/lineage", label: "Lineage", Icon: Network },
];

export const SETUP_PAGES: PageLink[] = [
  { href: "/import", label: "Import", Icon: Upload },
  { href: "/integrations", label: "Integrations", Icon: Plug },
  { href: "/settings", label: "Settings", Icon: Settings },
];
