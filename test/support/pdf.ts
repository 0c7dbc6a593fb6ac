// Small PDFs, without a table of offsets: readers rebuild it.

const LATIN = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
const JAPANESE = `<< /Type /Font /Subtype /Type0 /BaseFont /KozMinPr6N-Regular /Encoding /UniJIS-UTF16-H /DescendantFonts [
  << /Type /Font /Subtype /CIDFontType0 /BaseFont /KozMinPr6N-Regular /FontDescriptor << /FontName /KozMinPr6N-Regular /Flags 4 >>
     /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 6 >> >> ] >>`;

export function pdfOf(pages: { content: string | Buffer; filter?: string; font?: string }[], trailer = ""): Buffer {
  const pageObjects = pages.flatMap(({ content, filter, font = LATIN }, index) => [
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F ${font} >> >> /Contents ${5 + index * 2} 0 R >>`,
    `<< /Length ${content.length} ${filter ? `/Filter ${filter}` : ""} >>\nstream\n${content.toString("latin1")}\nendstream`,
  ]);
  const kids = pages.map((_, index) => `${4 + index * 2} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} >>`,
    "<< /Title (Seed list) >>",
    ...pageObjects,
  ].map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`);
  return Buffer.from(`%PDF-1.4\n${objects.join("")}trailer\n<< /Root 1 0 R /Info 3 0 R ${trailer} >>\n%%EOF`, "latin1");
}

const codes = Buffer.from("緑茶の淹れ方", "utf16le").swap16().toString("hex");

export const JAPANESE_PDF = pdfOf([{ content: `BT /F 12 Tf 20 700 Td <${codes}> Tj ET`, font: JAPANESE }]);
