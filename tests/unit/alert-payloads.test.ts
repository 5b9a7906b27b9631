import fc from "fast-check";
import { expect, test } from "vitest";
import { emailOf } from "@/lib/model/alerts/payloads/email";
import { pagerDutyEvents } from "@/lib/model/alerts/payloads/pagerduty";
import { slackPayload } from "@/lib/model/alerts/payloads/slack";
import { teamsPayload } from "@/lib/model/alerts/payloads/teams";
import { parseRetryAfter } from "@/lib/model/alerts/retry";

const ORIGIN = "https://sluice.example.com";
const HOSTILE = '<!channel> <@U1> <at>Jo</at> *x* [a](https://example.com) <https://example.com|a> <b onload="x"> &lt;';

function letterSaying(text, count = 1, path = "/incidents/7") {
  const many = (item) => Array(count).fill(item);
  const section = { title: "Flagged", items: Array(Math.min(count, 20)).fill({ label: text, text, path }), more: 0 };
  const said = { title: text, sentences: many(text), firstStep: text, dashboards: many(text), dataset: text };
  const message = {
    kind: "opened",
    ...said,
    sections: [section, section, section],
    path: "/incidents/7",
    incidentId: 7,
  };
  return { id: "id", thread: "thread", message, team: text, routedTo: "platform", queuedAt: 0, origin: ORIGIN };
}

/** Every object in a payload. */
const nodesOf = (value) =>
  value !== null && typeof value === "object" ? [value, ...Object.values(value).flatMap(nodesOf)] : [];
const typesHolding = (payload, text) =>
  new Set(
    nodesOf(payload).flatMap((node) =>
      Object.values(node).some((value) => typeof value === "string" && value.includes(text)) ? node.type : [],
    ),
  );
const bytesOf = (payload) => Buffer.byteLength(JSON.stringify(payload));

test("in Slack users' text is only ever literal rich text, and escaped in the notification", () => {
  const payload = slackPayload(letterSaying(HOSTILE));
  expect(typesHolding(payload, "<!channel>")).toEqual(new Set(["text", "link"]));
  expect(new Set(nodesOf(payload).flatMap(({ url }) => url ?? []))).toEqual(new Set([`${ORIGIN}/incidents/7`]));
  expect(payload).toMatchObject({ mrkdwn: false, unfurl_links: false });
  expect(payload.text).toMatch(/^&lt;!channel&gt; [^<>]* &amp;lt;$/);
});

test("in Teams users' text is only ever a TextRun, with no date function left in it", () => {
  const payload = teamsPayload(letterSaying(`${HOSTILE} {{{DATE(2027-01-02T00:00:00Z)}}`));
  expect(typesHolding(payload, "<at>")).toEqual(new Set(["TextRun"]));
  expect(JSON.stringify(payload)).not.toContain("{{");
  expect(new Set(nodesOf(payload).flatMap(({ url }) => url ?? []))).toEqual(new Set([`${ORIGIN}/incidents/7`]));
});

test("in a mail users' text adds no tag or attribute", () => {
  const tagsOf = (text) => emailOf(letterSaying(text)).html.match(/<[^>]*>/g);
  expect(tagsOf(HOSTILE)).toEqual(tagsOf("harmless"));
});

test("every channel gives what broke, the first step, the dashboards, the link and why the fallback team has it", () => {
  const letter = {
    ...letterSaying("finance"),
    message: {
      kind: "opened",
      title: "orders failed",
      sentences: ["1,204 rows broke."],
      firstStep: "Ask for a resend.",
      dashboards: Array.from({ length: 12 }, (_, index) => `Board ${index}`),
      path: "/incidents/7",
      incidentId: 7,
    },
  };
  const { text, html } = emailOf(letter);
  for (const payload of [text, html, slackPayload(letter), teamsPayload(letter), pagerDutyEvents(letter, "key")]) {
    for (const words of [
      "orders failed",
      "1,204 rows broke.",
      "Ask for a resend.",
      "Board 9 and 2 more",
      `${ORIGIN}/incidents/7`,
      "For finance, which has no channel for it, so sent to platform",
    ]) {
      expect(JSON.stringify(payload)).toContain(words);
    }
  }
});

test("however long the words, each payload is within its vendor's limits and still has its link", () => {
  const unit = fc.constantFrom("a", "💥", "語", '"', "&", "{", "a\n", "\u0001b");
  fc.assert(
    fc.property(unit, fc.integer({ min: 1, max: 4000 }), fc.integer({ min: 1, max: 200 }), (text, length, count) => {
      const letter = letterSaying(
        text.repeat(length),
        count,
        `/datasets/${encodeURIComponent(text.repeat(Math.min(length, 500)))}`,
      );
      const [slack, teams, [trigger]] = [slackPayload(letter), teamsPayload(letter), pagerDutyEvents(letter, "key")];
      expect(slack.blocks.length).toBeLessThanOrEqual(50);
      expect(bytesOf(slack)).toBeLessThanOrEqual(12_000);
      expect(JSON.stringify(teams).length * 2).toBeLessThanOrEqual(28_000);
      expect(bytesOf(trigger)).toBeLessThanOrEqual(512_000);
      expect(trigger.payload.summary.length).toBeLessThanOrEqual(1024);
      expect(bytesOf(emailOf(letter))).toBeLessThanOrEqual(100_000);
      for (const payload of [slack, teams]) {
        expect(JSON.stringify(payload)).toContain(`${ORIGIN}/incidents/7`);
        expect(nodesOf(payload).filter(({ text }) => text === "" || text?.isWellFormed() === false)).toEqual([]);
      }
    }),
    { numRuns: 40 },
  );
});

test("a Retry-After that makes no sense is ignored, and one of years is cut to a day", () => {
  const now = Date.parse("2027-01-02T00:00:00Z");
  const headers = [null, "soon", "-5", "Fri, 01 Jan 2027 00:00:00 GMT", "0", "1.5", "99999999999"];
  expect(headers.map((header) => parseRetryAfter(header, now))).toEqual([
    ...Array(4).fill(undefined),
    0,
    1500,
    86_400_000,
  ]);
});
