// Reads a JSON list of [encoding, text] pairs, and prints the list of their token counts.

const { readFileSync } = require("node:fs");
const { getTokenizer } = require("@anthropic-ai/tokenizer");
const { getEncoding } = require("js-tiktoken");

// Special tokens count as ordinary text, which is the dearer reading.
const openai = (encoding) => (text) => encoding.encode(text, [], []).length;
const claude = getTokenizer();
const counters = {
  o200k: openai(getEncoding("o200k_base")),
  cl100k: openai(getEncoding("cl100k_base")),
  // The package's own countTokens normalises too, but loads the vocabulary on every call.
  claude: (text) => claude.encode_ordinary(text.normalize("NFKC")).length,
};

const pairs = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(pairs.map(([encoding, text]) => counters[encoding](text))));
