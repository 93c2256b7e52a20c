// Brings an element into view for a click. Returns what would stop the click, if anything.
function () {
  this.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const [box] = this.getClientRects();
  if (!box) return "the element is hidden";
  if (this.disabled) return "the element is disabled";
  const hit = this.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  const reaches = !hit || this.contains(hit) || hit.contains(this) || hit.closest("label")?.control === this;
  return reaches ? null : "another element covers it";
}
