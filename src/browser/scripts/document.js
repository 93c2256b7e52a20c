// The document as HTML, or null when it is longer than `limit`. The doctype decides how the HTML is parsed again.
(limit) => {
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  const html = doctype + (document.documentElement?.outerHTML ?? "");
  return { url: location.href, html: html.length > limit ? null : html };
}
