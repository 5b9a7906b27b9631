import { type Letter, layOutWithin, type Mood, type Words } from "@/lib/model/alerts/letter";

/** Gmail hides what comes after about 100 KB. */
const MOST_BYTES = 90_000;

/** Light, then dark. A mail cannot use the pages' tokens. */
const COLOURS: Record<Mood, [string, string]> = {
  bad: ["#c0202d", "#ff8a8f"],
  warn: ["#8f5400", "#f2bb5c"],
  good: ["#12753f", "#52cf8b"],
  neutral: ["#2457d6", "#7ea6ff"],
};

export interface Email {
  subject: string;
  text: string;
  html: string;
}

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`).replaceAll("\n", "<br>");
}

function plainText({ title, sentences, facts, lists, link, footer }: Words): string {
  const listed = lists.map(({ title, items, more }) =>
    [title, ...items.map(({ label, text, url }) => `- ${label}: ${text}\n  ${url}`), more ?? ""].join("\n").trim(),
  );
  const stated = facts.map(({ name, text }) => `${name}: ${text}`);
  return `${[title, ...sentences, ...stated, ...listed, `${link.label}: ${link.url}`, footer].join("\n\n")}\n`;
}

function factHtml({ name, text }: Words["facts"][number]): string {
  return `<div class="well" style="margin:12px 0 0;padding:10px 14px;border-radius:6px;background:#f1f3f6">
<div class="muted" style="font-size:12px;font-weight:600;color:#596273">${name}</div>${escaped(text)}</div>`;
}

function listHtml({ title, items, more }: Words["lists"][number]): string {
  const rows = items.map(
    ({ label, text, url }) => `<div class="rule" style="padding:8px 0;border-top:1px solid #e3e6eb">
<a class="link" href="${escaped(url)}" style="color:#2457d6;text-decoration:none">${escaped(label)}</a>
<div class="muted" style="font-size:14px;color:#596273">${escaped(text)}</div></div>`,
  );
  const rest = more ? `<div class="muted" style="font-size:14px;color:#596273">${more}</div>` : "";
  return `<h2 style="margin:20px 0 6px;font-size:15px">${escaped(title)}</h2>${rows.join("\n")}${rest}`;
}

// Styles are inline and the frame is a table, since many mail clients drop style sheets and Outlook ignores widths.
function html({ label, mood, title, sentences, facts, lists, link, footer }: Words): string {
  const [light, dark] = COLOURS[mood];
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark"><title>${escaped(title)}</title>
<style>@media (prefers-color-scheme:dark){
body{background:#0c0e12!important}.card{background:#14171d!important;color:#e9ecf1!important}
.rule{border-color:#272c36!important}.well{background:#1c2028!important}.muted{color:#9aa3b3!important}
.link{color:#7ea6ff!important}.mood{color:${dark}!important}}</style></head>
<body style="margin:0;padding:16px 12px;background:#f7f8fa">
<table role="presentation" align="center" cellpadding="0" cellspacing="0" style="width:100%;max-width:600px;table-layout:fixed;font:15px/1.5 -apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif;overflow-wrap:anywhere">
<tr><td class="card rule" style="padding:20px;border:1px solid #e3e6eb;border-radius:8px;background:#ffffff;color:#14181f">
<div class="mood" style="font-size:13px;font-weight:600;color:${light}">${label}</div>
<h1 style="margin:2px 0 10px;font-size:19px;line-height:1.3">${escaped(title)}</h1>
${sentences.map((sentence) => `<p style="margin:0 0 8px">${escaped(sentence)}</p>`).join("\n")}
${facts.map(factHtml).join("\n")}
${lists.map(listHtml).join("\n")}
<p style="margin:20px 0 0"><a href="${escaped(link.url)}" style="display:inline-block;padding:9px 16px;border-radius:6px;background:#2457d6;color:#ffffff;font-weight:600;text-decoration:none">${link.label}</a></p>
</td></tr>
<tr><td class="muted" style="padding:10px 21px;font-size:12px;color:#596273">Sluice · ${escaped(footer)}</td></tr>
</table></body></html>`;
}

export function emailOf(letter: Letter): Email {
  return layOutWithin(MOST_BYTES, letter, (words) => ({
    // A mail client would decode =?...?= in a subject, line breaks and all.
    subject: `[Sluice] ${words.title.replaceAll("=?", "=\u2060?")}`,
    text: plainText(words),
    html: html(words),
  }));
}
