import { useFetched } from "../hooks.ts";
import { Markdown, Problem } from "../parts/basics.tsx";
import type { Board, Node } from "../types.ts";

export function Dashboard({ board }: { board: Board }) {
  const { data, error } = useFetched<Node[]>("dashboard", board);
  return <div class="page">{data ? <Markdown nodes={data} /> : <Problem error={error} />}</div>;
}
