/** A flag of the command line, as its parser and its help know it. */
export interface Flag {
  name: string;
  short?: string;
  /** What its value is called. A flag without one is a switch. */
  value?: string;
  isRepeatable?: boolean;
  /** Accepted, but left out of the help. */
  isHidden?: boolean;
  environment?: string;
  default?: string | number;
  description: string;
}
