/** One line of CSV. A cell is quoted unless it is a plain word or number. */
export const csvLine = (cells: readonly string[]) =>
  `${cells.map((cell) => (/^[\w.+-]*$/.test(cell) ? cell : `"${cell.replaceAll('"', '""')}"`)).join()}\n`;
