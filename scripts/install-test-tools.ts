// Installs at once what the tests would each install on first use, so that the downloads can overlap other work.
import { obtainChromium } from "./chromium";
import { installKafka } from "./kafka";
import { installNginx } from "./nginx";
import { installPostgres } from "./postgres";
import { installPython, OPENLINEAGE } from "./python";
import { installSpark } from "./spark";
import { installTrino } from "./trino";

process.on("SIGTERM", () => process.exit(143));
const downloads = Promise.all([installTrino(), installSpark(), installKafka(), installPython(OPENLINEAGE)]);
obtainChromium();
installPostgres();
installNginx();
await downloads;
