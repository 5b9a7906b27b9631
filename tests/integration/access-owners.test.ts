import { beforeEach, expect, test } from "vitest";
import { addToken, addUser } from "../support/access";
import { runOf } from "../support/access-world";
import { call, get, ok, sendRuns } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();
beforeEach(async () => {
  await ok("POST", "teams", { name: "mine" });
  await sendRuns(runOf("theirs", { owner: "sales", inputs: ["unchecked"] }), runOf("unowned"));
  await sendRuns(runOf("own", { owner: "mine" }));
  await ok("POST", "datasets/theirs/aliases", { alias: "their_alias" });
});

const ownerOf = async (name) => (await get(`datasets/${name}`)).owner;
const contractOf = (name) => ({ text: `{ dataset: ${name}, owner: Mine, source: { path: a.csv } }` });

test.each(["editor", "steward"])(
  "the role %s cannot take a dataset for their team, though it holds no rows",
  async (role) => {
    const user = await addUser(role, { teams: ["mine"] });
    const token = await addToken("ingest", {}, user);
    for (const name of ["theirs", "unowned"]) {
      const before = await ownerOf(name);
      const refused = [
        await call("PATCH", `datasets/${name}`, { owner: "MINE" }, user),
        await call("POST", "datasets/own/merge", { from: name }, user),
      ];
      for (const { text } of refused) expect(text).toContain("you cannot give it to your own team");
      const sent = await call("POST", "runs", { runs: [runOf(name, { owner: "mine" })] }, token);
      expect(sent.text).toContain("The owner was not changed to mine.");
      expect((await call("POST", "contracts", contractOf(name), token)).text).toContain("The owner was not changed");
      expect(await ownerOf(name)).toBe(before);
      expect((await call("POST", `datasets/${name}/gate/override`, { hours: 1, reason: "a" }, user)).status).toBe(403);
    }
    expect((await call("PATCH", "datasets/theirs", { owner: null }, user)).status).toBe(403);
    expect((await call("DELETE", "datasets/theirs/aliases", { alias: "their_alias" }, user)).status).toBe(403);
  },
);

test("a team can name itself on a dataset with no owner and no results, and give its own away", async () => {
  const editor = await addUser("editor", { teams: ["mine"] });
  await ok("POST", "runs", { runs: [runOf("brand_new", { owner: "mine" })] }, editor);
  await ok("POST", "contracts", contractOf("unchecked"), editor);
  await ok("PATCH", "datasets/own", { owner: "sales" }, editor);
  expect(await Promise.all(["brand_new", "unchecked", "own"].map(ownerOf))).toEqual(["mine", "Mine", "sales"]);
});

test("an admin's ingest token can name the admin's own team", async () => {
  const token = await addToken("ingest", {}, await addUser("admin", { teams: ["mine"] }));
  await ok("POST", "contracts", contractOf("theirs"), token);
  expect(await ownerOf("theirs")).toBe("Mine");
});
