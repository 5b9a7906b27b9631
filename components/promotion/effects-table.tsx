import type { ReactNode } from "react";
import { Table } from "@/components/ui/table";
import { formatCount, formatRate } from "@/lib/model/format";
import { share } from "@/lib/model/ledger";
import { formatSpan } from "@/lib/model/promotion/words";
import type { Effect, Evidence } from "@/lib/model/views/promotions";

const MEANINGS = { quarantine: "remove, and keep for repair", drop: "remove", fail: "stop the load" };

function Figure({ value, children }: { value: string; children?: ReactNode }): ReactNode {
  return (
    <td className="numeric align-top max-sm:whitespace-normal!">
      <p className={value === "0" ? "text-muted" : "font-medium"}>{value}</p>
      {children && <p className="text-xs text-muted">{children}</p>}
    </td>
  );
}

function Figures({ effect, evidence }: { effect: Effect; evidence: Evidence }): ReactNode {
  const { action, rowsRemoved, loadsStopped, rowsHeldBack } = effect;
  const { rowsPublished, maxDropRate } = evidence;
  const cause = action !== "fail" && maxDropRate !== null ? `by maxDropRate ${formatRate(maxDropRate)}, ` : "";
  return (
    <>
      <Figure value={formatSpan(rowsRemoved)}>
        {rowsRemoved.most > 0 &&
          rowsPublished > 0 &&
          `${formatSpan(rowsRemoved, (rows) => formatRate(share(rows, rowsPublished)))} of rows`}
      </Figure>
      <Figure value={formatSpan(loadsStopped)}>
        {rowsHeldBack.most > 0 && `${cause}holding back ${formatSpan(rowsHeldBack)} rows`}
      </Figure>
    </>
  );
}

export function EffectsTable({ evidence }: { evidence: Evidence }): ReactNode {
  const { loads, audits, effects } = evidence;
  const showsFailures = audits > 0 || effects.some(({ runsFailed }) => runsFailed > 0);
  return (
    <Table label="What each action would have done">
      <thead>
        <tr>
          <th>Action</th>
          {loads > 0 && <th className="numeric">Rows removed</th>}
          {loads > 0 && <th className="numeric">Loads stopped</th>}
          {showsFailures && <th className="numeric">{loads > 0 ? "Runs failed" : "Audits failed"}</th>}
        </tr>
      </thead>
      <tbody>
        {effects.map((effect) => (
          <tr key={effect.action}>
            <td className="align-top">
              <p className="font-medium">{effect.action}</p>
              {loads > 0 && <p className="text-xs text-muted max-sm:hidden">{MEANINGS[effect.action]}</p>}
            </td>
            {effect.refusal ? (
              <td colSpan={3} className="text-right text-muted">
                {effect.refusal}
              </td>
            ) : (
              <>
                {loads > 0 && <Figures effect={effect} evidence={evidence} />}
                {showsFailures && <Figure value={formatCount(effect.runsFailed)} />}
              </>
            )}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
