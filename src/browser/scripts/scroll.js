// Scrolls by a number of screens, or to the end. Apps often scroll a panel rather than the document.
(screens) => {
  const scrolls = (element) =>
    element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
  const area = (element) => element.clientWidth * element.clientHeight;
  const [panel] = [...document.querySelectorAll("body, body *")].filter(scrolls).sort((a, b) => area(b) - area(a));
  for (const element of [document.scrollingElement, panel]) {
    const top = screens === null ? element?.scrollHeight : screens * element?.clientHeight;
    element?.scrollBy({ top, behavior: "instant" });
  }
}
