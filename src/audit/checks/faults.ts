import type { DetailElement } from "../../sitemaps/parse/details.ts";
import type { Fault } from "../subjects.ts";

/** A fault for each element to which `objection` has something to say. */
export function faultsOf(
  elements: DetailElement[],
  objection: (element: DetailElement, index: number) => string | false | undefined,
): Fault[] | undefined {
  let faults: Fault[] | undefined;
  for (let i = 0; i < elements.length; i++) {
    const detail = objection(elements[i], i);
    if (!detail) continue;
    faults ??= [];
    faults.push({ detail, line: elements[i].line });
  }
  return faults;
}
