import { afterEach, expect, test, vi } from "vitest";
import { clientAddress, countProxies } from "@/cli/server/client-address";

afterEach(() => vi.unstubAllEnvs());

function addressOf(forwarded, remoteAddress = "10.0.0.1") {
  return clientAddress(
    { headers: { "x-forwarded-for": forwarded }, socket: { remoteAddress } },
    countProxies(process.env.SLUICE_PUBLIC_URL),
  );
}

test.each([
  ["", "", "10.0.0.1"],
  ["http://sluice.example.com:3000", "", "10.0.0.1"],
  ["http://sluice.example.com", "1", "192.0.2.3"],
  ["https://sluice.example.com", "", "192.0.2.3"],
  ["https://sluice.example.com", "0", "10.0.0.1"],
  ["https://sluice.example.com", "2", "192.0.2.2"],
  ["https://sluice.example.com", "9", "192.0.2.1"],
])("at %j with SLUICE_PROXIES=%j, the client is %s", (url, proxies, address) => {
  vi.stubEnv("SLUICE_PUBLIC_URL", url).stubEnv("SLUICE_PROXIES", proxies);
  expect(addressOf("192.0.2.1, 192.0.2.2,192.0.2.3")).toBe(address);
  expect(addressOf(undefined)).toBe("10.0.0.1");
});

test.each([
  ["192.0.2.1", ["192.0.2.1", "192.0.2.1:50123", "::ffff:192.0.2.1", "[::FFFF:192.0.2.1]:1"]],
  ["2001:db8:0:1::/64", ["2001:db8:0:1::7", "2001:DB8::1:a:b:c:d", "[2001:0db8:0:1:1::]:50123"]],
  ["2001:db8:0:0::/64", ["2001:db8::1", "2001:db8::"]],
])("%s is one client, whatever its port, spelling or place in its network", (client, spellings) => {
  vi.stubEnv("SLUICE_PROXIES", "1");
  for (const spelling of spellings) expect(addressOf(spelling), spelling).toBe(client);
});
