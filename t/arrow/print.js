// Usage: node print.js schema|rows FILE
// Reads an Arrow file with Apache's JavaScript library. Rows are printed as tab-separated text.
'use strict';
const fs = require('fs');
const { RecordBatchReader, Table } = require('apache-arrow');

const [what, file] = process.argv.slice(2);
const reader = RecordBatchReader.from(fs.readFileSync(file)).open();
if (!reader.isFile()) throw new Error('not in the IPC file format');
const table = new Table(reader.readAll());
const names = table.schema.fields.map((field) => field.name);

if (what === 'schema') {
  for (const field of table.schema.fields) {
    const words = table.getChild(field.name).data[0].dictionary ?? [];
    console.log([field.name, field.type, ...words].join(' '));
  }
  for (const [key, value] of table.schema.metadata) console.log(`${key}=${value}`);
} else {
  const lines = table.toArray().map((row) => names.map((name) => `${row[name]}`).join('\t'));
  console.log(lines.join('\n'));
}
