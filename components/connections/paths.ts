export const CONNECTIONS_API = "/api/v1/connections";
export const CONNECTIONS_PAGE = "/settings/connections";

export function connectionApiPath(name: string): string {
  return `${CONNECTIONS_API}/${name}`;
}

export function connectionLink(name: string): string {
  return `${CONNECTIONS_PAGE}/${name}`;
}
