// Features of what a block says.

import { add, type Block, type Layout, share } from "../layout.ts";
import { columnsOf, type Features } from "./columns.ts";

const PRICE = /[$£€¥₹]\s?\d|\d\s?(?:€|USD|EUR)/;
const LEGAL =
  /©|\b(?:copyright|rights reserved|cookies?|privacy|terms (?:of|and|&)|affiliate|disclaimer|trademarks?)\b/i;
const APPEAL =
  /\b(?:subscribe|newsletter|sign (?:up|in)|log ?in|follow (?:us|him|her|me)|share (?:this|on)|click here|contact us|inbox|e-?mail|twitter|facebook|instagram|download)\b/i;
const POINTER =
  /^(?:read|see|view|show|learn|load|shop|add to|buy|more|related|also|next|previous|back to|get|watch)\b/i;
const CREDIT =
  /^(?:by|posted|published|updated|written|photo|image|source|credit|tags?|filed)\b|\b(?:getty|reporting by|min read|ago$)/i;
const DATE = /\b(?:19|20)\d\d\b|\d:\d\d/;
const SENTENCE_END = /[.!?。！？]["'”’)]?$/;
/** What a heading may announce, other than content. */
const HEADING_TOPICS = {
  underRelated:
    /\b(?:related|similar|popular|trending|recommended|latest|recent|also|more (?:from|in|on|stories|like)|(?:may|might) like|read (?:next|more))\b/i,
  underComments: /\b(?:comments?|repl(?:y|ies)|responses?|thoughts on)\b/i,
  underReviews: /\b(?:reviews?|ratings?|testimonials?|(?:customers|clients) (?:say|are))\b/i,
  underAppeal:
    /\b(?:subscribe|newsletter|sign up|follow|share|contact|in touch|about the author|ready to|get started)\b/i,
  underDetails: /\b(?:faqs?|questions|description|details|features|specifications?|overview)\b|\?$/i,
};
/** Patterns are tried on this much of a block. */
const SAMPLE_LENGTH = 240;

interface Wording {
  block: Block;
  sample: string;
  spaces: number;
  capitals: number;
  digits: number;
  stops: number;
  /** How many blocks before it say the same. */
  repeats: number;
}

export function hasPrice({ text }: Block): boolean {
  return text.length < 80 && PRICE.test(text);
}

function wordingOf(block: Block, repeats: number): Wording {
  const sample = block.text.slice(0, SAMPLE_LENGTH);
  const wording = { block, sample, spaces: 0, capitals: 0, digits: 0, stops: 0, repeats };
  for (let index = 0; index < sample.length; index++) {
    const character = sample[index];
    if (character >= "a") continue;
    if (character === " ") wording.spaces++;
    else if (character >= "A" && character <= "Z") wording.capitals++;
    else if (character >= "0" && character <= "9") wording.digits++;
    else if (character === "." || character === ",") wording.stops++;
  }
  return wording;
}

/** A quotation or a teaser may repeat only the start of a block. */
function openingOf({ text }: Block): string {
  return text.slice(0, 80);
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? [];
}

function headingTopicColumns(blocks: Block[]): Features {
  const features = Object.entries(HEADING_TOPICS).map(([name, pattern]) => {
    let isUnder = false;
    const feature = ({ element, text }: Block): boolean => {
      if (element.isHeading) isUnder = text.length < 60 && pattern.test(text);
      return isUnder;
    };
    return [name, feature];
  });
  return columnsOf(blocks, Object.fromEntries(features));
}

export function wordingColumns({ blocks, title, meta }: Layout): Features {
  const copies = new Map<string, number>();
  const wordings = blocks.map((block) => {
    add(copies, openingOf(block), 1);
    return wordingOf(block, (copies.get(openingOf(block)) as number) - 1);
  });
  const subject = new Set(wordsOf(`${title} ${meta.get("description") ?? meta.get("og:description") ?? ""}`));
  const own = columnsOf(wordings, {
    length: ({ block }) => block.length,
    linkShare: ({ block }) => share(block.linked, block.length),
    mutedShare: ({ block }) => share(block.muted, block.length),
    controlShare: ({ block }) => share(block.inControls, block.length),
    wordLength: ({ sample, spaces }) => sample.length / (spaces + 1),
    capitalsPerWord: ({ capitals, spaces }) => capitals / (spaces + 1),
    digitShare: ({ digits, sample }) => share(digits, sample.length),
    stops: ({ stops }) => stops,
    endsSentence: ({ block }) => SENTENCE_END.test(block.text.slice(-2)),
    endsWithColon: ({ block }) => block.text.endsWith(":"),
    trailsOff: ({ block }) => /\.\.\.|…/.test(block.text.slice(-16)),
    hasPrice: ({ sample, digits }) => digits > 0 && PRICE.test(sample),
    hasDate: ({ sample, digits }) => digits > 2 && DATE.test(sample),
    isLegal: ({ sample }) => LEGAL.test(sample),
    isAppeal: ({ sample }) => APPEAL.test(sample),
    isPointer: ({ sample }) => POINTER.test(sample),
    isCredit: ({ sample }) => CREDIT.test(sample),
    isShouted: ({ capitals, sample }) => capitals > sample.length / 2,
    mentionsAddress: ({ sample }) => /@\w|https?:|www\./.test(sample),
    repeats: ({ repeats }) => repeats,
    copies: ({ block }) => copies.get(openingOf(block)) as number,
    onSubject: ({ sample }) => {
      const words = wordsOf(sample);
      return words.filter((word) => subject.has(word)).length / (words.length + 2);
    },
  });
  return { ...own, ...headingTopicColumns(blocks) };
}
