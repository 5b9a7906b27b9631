"use client";

import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { ApiForm } from "@/components/ui/api-form";
import { Button } from "@/components/ui/button";
import { Select, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/components/ui/use-api";
import { incidentApiPath } from "@/lib/model/incidents/vocabulary";
import { LIMITS } from "@/lib/model/limits";
import type { IncidentChoices, IncidentSummary } from "@/lib/model/views/incidents";

export function AcknowledgeButton({ id }: { id: number }): ReactNode {
  const { send, busy, error } = useApi();
  return (
    <>
      <Button variant="primary" busy={busy} onClick={() => send("POST", incidentApiPath(id, "/acknowledge"))}>
        {!busy && <Check />}
        Acknowledge
      </Button>
      {error && <Notice tone="bad">{error}</Notice>}
    </>
  );
}

type AssigneeSelectProps = Pick<IncidentSummary, "id" | "assignee"> & Pick<IncidentChoices, "assignees">;

export function AssigneeSelect({ id, assignee, assignees }: AssigneeSelectProps): ReactNode {
  const { send, busy, error } = useApi();
  const people = assignee && !assignees.some((each) => each.id === assignee.id) ? [assignee, ...assignees] : assignees;
  return (
    <div className="grid gap-1">
      <Select
        aria-label="Assignee"
        className="w-full"
        value={assignee?.id ?? ""}
        disabled={busy}
        onChange={({ target }) => send("PATCH", incidentApiPath(id), { assignee: target.value || null })}
      >
        <option value="">Nobody</option>
        {people.map((person) => (
          <option key={person.id} value={person.id}>
            {person.name}
          </option>
        ))}
      </Select>
      {error && <Notice tone="bad">{error}</Notice>}
    </div>
  );
}

export function CommentForm({ id }: { id: number }): ReactNode {
  return (
    <ApiForm
      method="POST"
      path={incidentApiPath(id, "/comments")}
      submit="Comment"
      onDone={(_answer, form) => form.reset()}
    >
      <Textarea
        name="text"
        aria-label="Comment"
        placeholder="What you found, or what you did"
        rows={2}
        maxLength={LIMITS.textLength}
        required
      />
    </ApiForm>
  );
}
