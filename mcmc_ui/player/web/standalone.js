/** The player in an exported HTML file (see exports/page.py), where every part is packed into the page. */

import { Deck } from "./deck.js";
import { make } from "./dom.js";
import { Player } from "./player.js";
import { decode } from "./wire.js";

/** @param {string} id */
async function unpack(id) {
  const packed = await fetch(`data:;base64,${document.getElementById(id).textContent}`);
  return new Uint8Array(await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

const text = async (id) => new TextDecoder().decode(await unpack(id));
document.head.append(make("script", {}, await text("plotly")));
document.fonts.add(await new FontFace("Lab Math", await unpack("font")).load());
const { slides, step, colors } = JSON.parse(await text("contents"));
const holder = document.getElementById("player");

if (slides) {
  const go = async (index) => {
    deck.show(slides[index], slides[index].error ? null : decode(await unpack(`scene${index}`)));
    history.replaceState(null, "", `#${index + 1}`);
  };
  const deck = new Deck(colors, "present", go, false);
  holder.replaceChildren(deck.player.element);
  const wanted = Number(location.hash.slice(1)) - 1;
  await go(wanted in slides ? wanted : 0);
} else {
  const player = new Player(colors);
  holder.replaceChildren(player.element);
  player.load(decode(await unpack("scene0")), step ?? Infinity);
}
