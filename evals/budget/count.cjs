// Reads a JSON list of [encoding, text] pairs, and prints the list of their token counts.

const { readFileSync } = require("node:fs");

// Special tokens count as ordinary text, which is the dearer reading.
function openai(name) {
  const encoding = require("js-tiktoken").getEncoding(name);
  return (text) => encoding.encode(text, [], []).length;
}

function claude() {
  // The package's own countTokens normalises too, but loads the vocabulary on every call.
  const tokenizer = require("@anthropic-ai/tokenizer").getTokenizer();
  return (text) => tokenizer.encode_ordinary(text.normalize("NFKC")).length;
}

// A vocabulary is slow to load, so each waits until a text needs it.
const loaders = { o200k: () => openai("o200k_base"), cl100k: () => openai("cl100k_base"), claude };
const counters = {};

function count([encoding, text]) {
  counters[encoding] ??= loaders[encoding]();
  return counters[encoding](text);
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(count)));
