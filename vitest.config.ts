import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const alias = { "@": fileURLToPath(new URL(".", import.meta.url)) };

/** In the order in which they start, with their time limits. One long file that started last would run alone. */
const TIMEOUTS = { services: 900_000, faults: 600_000, integration: 120_000, unit: 60_000 };
const LONGEST = "installed.test.ts";

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId, project }: TestSpecification): number =>
      moduleId.endsWith(LONGEST) ? -1 : Object.keys(TIMEOUTS).indexOf(project.name);
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

export default defineConfig({
  test: {
    // Many tests wait for a server, a lease or the disk, and a core would wait with them.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    globalSetup: "tests/support/scratch-folder.ts",
    projects: Object.entries(TIMEOUTS).map(([name, timeout]) => ({
      resolve: { alias },
      test: {
        name,
        include: [`tests/${name}/**/*.test.ts`],
        testTimeout: timeout,
        hookTimeout: timeout,
        tags: [{ name: "long", description: "CI leaves these out of `npm run test:services`." }],
        isolate: false,
        setupFiles: "tests/support/between-files.ts",
      },
    })),
  },
});
