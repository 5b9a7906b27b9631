"use client";

import { CalendarRange } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Segmented } from "@/components/ui/tabs";
import { useSetQuery } from "@/components/ui/url-filter";
import { formatDate, formatShortDate } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { withQuery } from "@/lib/model/links";
import { DEFAULT_RANGE, dayOfIso, RANGE_PRESETS } from "@/lib/model/ranges";
import { isoDay } from "@/lib/model/time";
import type { RangeView } from "@/lib/model/views/range";

function DatesDialog({ range, onClose }: { range: RangeView; onClose(): void }): ReactNode {
  const setQuery = useSetQuery();
  const [from, setFrom] = useState(range.from);
  const [to, setTo] = useState(range.to);
  const earliest = /^\d{4}-/.test(to) ? isoDay(dayOfIso(to) - LIMITS.rangeDays + 1) : undefined;
  function apply(): void {
    setQuery({ range: undefined, from, to });
    onClose();
  }
  return (
    <Dialog title="Choose dates" onClose={onClose}>
      <form action={apply} className="grid grid-cols-2 gap-4">
        <Field label="First day">
          <Input type="date" required min={earliest} max={to} value={from} onChange={(e) => setFrom(e.target.value)} />
        </Field>
        <Field label="Last day">
          <Input type="date" required value={to} onChange={(event) => setTo(event.target.value)} />
        </Field>
        <p className="self-center text-xs text-muted">UTC days, up to {LIMITS.rangeDays}.</p>
        <Button type="submit" variant="primary" className="justify-self-end">
          Apply
        </Button>
      </form>
    </Dialog>
  );
}

/** Sets `range`, or `from` and `to`, in the page's URL. */
export function RangePicker({ range }: { range: RangeView }): ReactNode {
  const path = usePathname();
  const query = { ...Object.fromEntries(useSearchParams()), from: undefined, to: undefined, cursor: undefined };
  const [choosing, setChoosing] = useState(false);
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Segmented
        label="Range"
        choices={RANGE_PRESETS.map((preset) => ({
          label: preset,
          href: withQuery(path, { ...query, range: preset !== DEFAULT_RANGE && preset }),
          current: preset === range.preset,
        }))}
      />
      <Button className="text-xs" onClick={() => setChoosing(true)}>
        <CalendarRange />
        {range.preset ? "Dates" : `${formatShortDate(range.from)} – ${formatDate(range.to)}`}
      </Button>
      {choosing && <DatesDialog range={range} onClose={() => setChoosing(false)} />}
    </div>
  );
}
