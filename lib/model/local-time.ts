/** "Sun 28 Mar, 03:00 CEST": a time as the clocks of a zone show it. */
export function formatLocalTime(time: string, timeZone: string): string {
  const date = new Date(time);
  const day = date.toLocaleDateString("en-GB", { timeZone, weekday: "short", day: "numeric", month: "short" });
  const clock = date.toLocaleTimeString("en-GB", {
    timeZone,
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });
  return `${day.replace(",", "")}, ${clock}`;
}
