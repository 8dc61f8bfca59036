// Fill a PDF form with pdf.js, and save it in place. See pdf_forms.py.
import { readFileSync, writeFileSync } from "node:fs";

const [library, path, json] = process.argv.slice(2);
const { getDocument } = await import(library);
const data = new Uint8Array(readFileSync(path));
const pdf = await getDocument({ data, verbosity: 0 }).promise;
const pages = [];
for (let number = 1; number <= pdf.numPages; number++) {
  pages.push(await (await pdf.getPage(number)).getAnnotations());
}
for (const [pageIndex, index, value] of JSON.parse(json)) {
  const target = pages[pageIndex][index];
  // As the viewer does, copy the value to the field's other widgets, or clear other radio buttons.
  for (const widget of pages.flat().filter(({ fieldName }) => fieldName === target.fieldName)) {
    pdf.annotationStorage.setValue(widget.id, {
      value: widget.radioButton ? widget === target : value,
    });
  }
}
writeFileSync(path, await pdf.saveDocument());
