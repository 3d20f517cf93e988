// GPT-2's tokenizer in JavaScript, speaking the protocol of `tokenmirror check` (docs/protocol.md).
//
//   tokenmirror check --model FOLDER --kind byte-bpe \
//       --against 'cmd:node examples/byte_bpe_port.mjs FOLDER' --ignore-unicode-version
//
// FOLDER holds vocab.json and merges.txt. To test a port of your own, keep the last part of this
// file and replace the rest.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

// JavaScript's \s is not the source's: it has U+FEFF and lacks U+0085.
const SPACE = String.raw`\p{White_Space}`;
const WORD = new RegExp(
  String.raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^${SPACE}\p{L}\p{N}]+` +
    `|${SPACE}+(?![^${SPACE}])|${SPACE}+`,
  "gu",
);

// A byte that is visible in Latin-1 stands for itself. The others borrow from U+0100 upwards.
let borrowed = 0x100;
const ALPHABET = Array.from({ length: 256 }, (_, byte) => {
  const visible = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
  return String.fromCodePoint(visible ? byte : borrowed++);
});
const BYTE_OF = new Map(ALPHABET.map((character, byte) => [character, byte]));

class Tokenizer {
  constructor(folder) {
    const read = (name) => readFileSync(join(folder, name), "utf8");
    // Maps, because an object would claim to hold the piece "constructor".
    this.ids = new Map(Object.entries(JSON.parse(read("vocab.json"))));
    this.pieces = new Map([...this.ids].map(([piece, id]) => [id, piece]));
    const merges = read("merges.txt").trim().split(/\r?\n/).slice(1);
    this.ranks = new Map(merges.map((pair, rank) => [pair, rank]));
  }

  encode(text) {
    const words = text.match(WORD) ?? [];
    return words.flatMap((word) => this.merge(word)).map((piece) => this.ids.get(piece));
  }

  // Each id's start and end in the text, in the units of a JavaScript string.
  spans(text) {
    const owners = [];
    for (const { 0: character, index } of text.matchAll(/./gsu)) {
      for (const _ of Buffer.from(character)) owners.push([index, index + character.length]);
    }
    let done = 0;
    return this.encode(text).map((id) => {
      const start = owners[done][0];
      done += this.pieces.get(id).length;
      return [start, owners[done - 1][1]];
    });
  }

  merge(word) {
    let pieces = Array.from(Buffer.from(word), (byte) => ALPHABET[byte]);
    for (;;) {
      let best = Infinity;
      const ranks = pieces.map((piece, i) => this.ranks.get(`${pieces[i - 1] ?? ""} ${piece}`));
      for (const rank of ranks) if (rank < best) best = rank;
      if (best === Infinity) return pieces;
      const joined = [];
      for (let i = 0; i < pieces.length; i++) {
        joined.push(ranks[i + 1] === best ? pieces[i] + pieces[++i] : pieces[i]);
      }
      pieces = joined;
    }
  }

  decode(ids) {
    const spelled = ids.map((id) => this.pieces.get(id)).join("");
    const bytes = Uint8Array.from(spelled, (character) => BYTE_OF.get(character));
    // Left to itself, a TextDecoder drops a U+FEFF at the start.
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  }
}

// The protocol: one JSON object a line comes in, and one goes out.

let tokenizer;

function answer(request) {
  switch (request.op) {
    case "start":
      if (process.argv.length !== 3) return { error: "usage: node byte_bpe_port.mjs FOLDER" };
      tokenizer = new Tokenizer(process.argv[2]);
      return { protocol: 1, name: "the JavaScript example", decode: true, spans: "utf-16" };
    case "encode":
      return { ids: tokenizer.encode(request.text) };
    case "decode":
      return { text: tokenizer.decode(request.ids) };
    case "spans":
      return { spans: tokenizer.spans(request.text) };
    default:
      return { error: `unknown op ${request.op}` };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  let reply;
  try {
    reply = answer(JSON.parse(line));
  } catch (error) {
    reply = { error: String(error) };
  }
  // Wait until the line is out, or a crash on a later request would be blamed on this one.
  await new Promise((done) => process.stdout.write(JSON.stringify(reply) + "\n", done));
}
