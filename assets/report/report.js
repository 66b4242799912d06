// Lets the long tables be searched and sorted. The page is whole without it.
for (const box of document.querySelectorAll(".table.long")) {
  const body = box.querySelector("tbody");
  const rows = [...body.rows];
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());

  const search = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  search.oninput = () => {
    const words = search.value.toLowerCase().split(" ");
    rows.forEach((row, i) => (row.hidden = !words.every((word) => texts[i].includes(word))));
  };
  box.before(search);

  const headings = box.querySelectorAll("th");
  headings.forEach((heading, column) => {
    heading.title = "Click to sort";
    heading.onclick = () => {
      const sign = heading.getAttribute("aria-sort") === "descending" ? 1 : -1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const order = (a, b) => {
        if (!("v" in a.dataset)) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
        // Cells without a figure come last either way.
        return isNaN(a.dataset.v) - isNaN(b.dataset.v) || sign * (a.dataset.v - b.dataset.v) || 0;
      };
      for (const row of [...rows].sort((a, b) => order(a.cells[column], b.cells[column]))) body.append(row);
    };
  });
}
