"use strict";
const byId = (id) => document.getElementById(id);

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const [severity, type] = [byId("severity").value, byId("type").value];
  const cards = [...document.querySelectorAll(".findings .finding")];
  for (const card of cards) {
    card.searchText ??= card.textContent.toLowerCase();
    card.hidden =
      (severity !== "" && card.dataset.severity !== severity) ||
      (type !== "" && card.dataset.type !== type) ||
      !words.every((word) => card.searchText.includes(word));
  }
  for (const section of document.querySelectorAll(".findings")) {
    section.hidden = !section.querySelector(".finding:not([hidden])");
  }
  const shown = cards.filter((card) => !card.hidden).length;
  byId("shown").value = shown === cards.length ? "" : `${shown} of ${cards.length}`;
}

byId("filters")?.addEventListener("input", applyFilters);
byId("filters")?.addEventListener("submit", (event) => event.preventDefault());
