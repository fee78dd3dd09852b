// Nodes are HTML in a grid, so their text fits any width. Lines are SVG stretched over it: 1 wide, and 1 high a row.
import type { LinkedMention } from "../../../src/documents/document.ts";
import { keyOf } from "./corrections.ts";
import { button, type Child, html, svg } from "./dom.ts";
import { counted, percent } from "./format.ts";
import { type Graph, type GraphEdge, type GraphName, graphAround } from "./graph.ts";
import { kindOf } from "./text-view.ts";

const canvas = (rows: number, lines: SVGElement[]): SVGElement =>
  svg("svg", { viewBox: `0 0 1 ${rows}`, preserveAspectRatio: "none", "aria-hidden": "true" }, lines);

function choiceLines({ mention, nodes }: GraphName): SVGElement[] {
  const from = nodes[0].row + nodes.length / 2;
  return nodes.map(({ entity, row }) =>
    svg("path", {
      class: entity === mention.entity && `won ${kindOf(mention)}`,
      d: `M0 ${from} C.5 ${from} .5 ${row + 0.5} 1 ${row + 0.5}`,
    }),
  );
}

function arcs({ edges, rows }: Graph): Child {
  const lengthOf = ({ rows: [a, b] }: GraphEdge): number => b - a;
  const longest = Math.max(...edges.map(lengthOf));
  // A longer arc reaches further out, so that it passes around the shorter ones.
  const reachOf = (edge: GraphEdge): number => 0.2 + (0.6 * lengthOf(edge)) / longest;
  const line = (edge: GraphEdge): SVGElement => {
    const [[a, b], handle] = [edge.rows.map((row) => row + 0.5), (reachOf(edge) * 4) / 3];
    const d = `M0 ${a} C${handle} ${a} ${handle} ${b} 0 ${b}`;
    return svg("path", { class: edge.isChosen && "chosen", d, "--size": Math.min(1, edge.support.weight) });
  };
  const label = (edge: GraphEdge): HTMLElement =>
    html("span", { "--x": reachOf(edge), "--y": (edge.rows[0] + edge.rows[1] + 1) / 2 }, percent(edge.support.share));
  return [canvas(rows, edges.toReversed().map(line)), edges.filter(({ isChosen }) => isChosen).map(label)];
}

/** Mentions, their candidates, and the edges along which those support the winners. */
export function graphView(
  chosen: LinkedMention,
  mentions: LinkedMention[],
  onChoose: (mention: LinkedMention) => void,
): Child {
  const graph = graphAround(chosen, mentions);
  const cells = ({ mention, nodes }: GraphName): Child => [
    button(`name ${keyOf(mention)}`, mention.text, () => onChoose(mention), {
      class: "name",
      title: mention.text,
      "aria-current": mention === chosen && "true",
      "--row": `${nodes[0].row + 1} / span ${nodes.length}`,
    }),
    nodes.map(({ entity, name, score, row }) =>
      html(
        "div",
        { class: entity === mention.entity ? `node won ${kindOf(mention)}` : "node", title: name, "--row": row + 1 },
        html("span", {}, name),
        score !== undefined && html("small", {}, percent(score)),
      ),
    ),
  ];
  return [
    html("h2", {}, "Candidate graph"),
    html(
      "div",
      { class: "graph", "--rows": graph.rows },
      html("div", { class: "choices" }, canvas(graph.rows, graph.names.flatMap(choiceLines))),
      graph.names.map(cells),
      html("div", { class: "arcs" }, arcs(graph)),
    ),
    graph.omitted > 0 && html("p", { class: "hint" }, `Not drawn: ${counted(graph.omitted, "name")} further away.`),
  ];
}
