// The part that all recipes share. A failure to send is printed, and never changes how the job ends.

/** `input` is curl's option for the body. Repeats are harmless, so it may retry. */
export function curl(url: string, path: string, input: string, indent = ""): string {
  return [
    `curl -sS --fail-with-body --retry 3 -m 600 -w '\\n' -H "Authorization: Bearer $SLUICE_TOKEN" \\`,
    `  ${input} "${url}/api/v1/${path}" || true`,
  ].join(`\n${indent}`);
}

export function pythonSend(url: string, modules: string[] = []): string {
  return `import ${[...modules, "os", "requests"].sort().join(", ")}

def send(text, **hints):
    try:
        print("Sluice:", requests.post(
            "${url}/api/v1/imports", params=hints, data=text.encode(), timeout=600,
            headers={"Authorization": "Bearer " + os.environ["SLUICE_TOKEN"].strip()}).text)
    except Exception as error:
        print("Not sent to Sluice:", repr(error))
`;
}
