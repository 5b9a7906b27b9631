// Java libraries for the tests, from Maven Central.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram, installPackage } from "./programs";
import { CACHE, install } from "./service";

const NO_DEPENDENCIES =
  "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>";

/** The folder with the jars of `group:artifact:version` and of all that it needs. They are fetched the first time. */
export async function jarsOf(coordinates: string, { isSelfContained = false } = {}): Promise<string> {
  const [group, artifact, version] = coordinates.split(":");
  const home = join(CACHE, `${artifact}-${version}`);
  const [jars, draft, pom] = [join(home, "jars"), join(home, "draft"), join(home, "pom.xml")];
  if (!findProgram(["java"])) installPackage("default-jre-headless");
  if (existsSync(jars)) return jars;
  if (!findProgram(["mvn"])) installPackage("maven");
  console.error(`Installing ${coordinates}…`);
  mkdirSync(home, { recursive: true });
  writeFileSync(
    pom,
    `<project><modelVersion>4.0.0</modelVersion><groupId>sluice</groupId><artifactId>tests</artifactId><version>1</version>
    <dependencies><dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>
    ${isSelfContained ? NO_DEPENDENCIES : ""}</dependency></dependencies></project>`,
  );
  // Its own repository, because two Mavens at once spoil a shared one.
  const settings = [`-Dmaven.repo.local=${join(home, "repository")}`, `-DoutputDirectory=${draft}`];
  await install("mvn", ["--quiet", "--batch-mode", "--file", pom, "dependency:copy-dependencies", ...settings]);
  renameSync(draft, jars);
  return jars;
}
