// The first visible match of a selector, or else its first match. `:contains("text")` works as it does in fields.
(selector) => {
  const marked = [];
  const contains = /:contains\(\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^)]*?))\s*\)/g;
  const native = selector.replace(contains, (_, double, single, bare, offset) => {
    const text = (double ?? single ?? bare).replace(/\\(.)/g, "$1");
    const attribute = `data-webmint-${offset}`;
    for (const element of document.querySelectorAll("*")) {
      if (element.textContent.replace(/\s+/g, " ").includes(text)) {
        element.setAttribute(attribute, "");
        marked.push([element, attribute]);
      }
    }
    return `[${attribute}]`;
  });
  try {
    const matches = [...document.querySelectorAll(native)];
    return matches.find((element) => element.checkVisibility({ visibilityProperty: true })) ?? matches[0] ?? null;
  } finally {
    for (const [element, attribute] of marked) element.removeAttribute(attribute);
  }
}
