/** What an opening and a closing mark share. */
export interface Emphasis {
  isDropped: boolean;
  /** It opens within `***`, which a later opening mark could be taken to close. */
  isInRunOfThree: boolean;
}

export interface LinkTarget {
  url: string;
  label: string;
  isImage: boolean;
}

/** A part of a line. Only `text` is still to be escaped; `open` and `close` are the marks of emphasis. */
export interface Piece {
  kind: "text" | "literal" | "open" | "close" | "linkStart" | "linkEnd";
  text: string;
  emphasis: Emphasis | undefined;
  /** Of a `linkEnd`. */
  target: LinkTarget | undefined;
}
