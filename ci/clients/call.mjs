// Makes calls through the official TypeScript SDK, for python/tests/test_sdk_clients.py.
// Usage: node call.mjs v1|auto BINARY '[["tool", {arguments}], ...]'

const [mode, command, calls] = process.argv.slice(2);
const [{ Client }, { StdioClientTransport }] = await Promise.all(
  (mode === "v1"
    ? ["@modelcontextprotocol/sdk/client/index.js", "@modelcontextprotocol/sdk/client/stdio.js"]
    : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"]
  ).map((name) => import(name)),
);

const options = mode === "v1" ? {} : { versionNegotiation: { mode } };
const client = new Client({ name: "speedread-checks", version: "1" }, options);
await client.connect(new StdioClientTransport({ command, args: ["mcp"] }));
const { tools } = await client.listTools();
const results = await Promise.all(
  JSON.parse(calls).map(([name, args]) => client.callTool({ name, arguments: args })),
);
await client.close();

const texts = results.map((result) => [result.isError ?? false, result.content[0].text]);
console.log(JSON.stringify([tools.map((tool) => tool.name), texts]));
