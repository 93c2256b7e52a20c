// Readies a control for a value. Returns "type" when the text must now be typed, "done", or what is wrong.
function (value) {
  const control = this.control ?? this;
  const announce = () => {
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    return "done";
  };
  if (control.disabled || control.readOnly) return "the element is disabled";
  if (control.localName === "select") {
    const options = [...control.options];
    const option = options.find((each) => each.value === value) ?? options.find((each) => each.label === value);
    if (!option) return "the list has no such option";
    option.selected = true;
    return announce();
  }
  const type = control.localName === "input" ? control.type : control.localName;
  if (["date", "time", "datetime-local", "month", "week", "color", "range"].includes(type)) {
    // Through the prototype, because frameworks replace the element's own setter and would miss the change.
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(control, value);
    control.focus();
    return control.value === value.toLowerCase() || control.value === value ? announce() : `the value is not a ${type}`;
  }
  const takesText = ["text", "search", "email", "url", "tel", "password", "number", "textarea"].includes(type);
  if (!takesText && !control.isContentEditable) return `the element (${type}) does not take text`;
  if (type === "number" && Number.isNaN(Number(value))) return "the value is not a number";
  control.focus();
  if (!control.getRootNode().activeElement?.contains(control) || !control.checkVisibility()) return "the element is hidden";
  if (takesText) control.select();
  else getSelection().selectAllChildren(control);
  return "type";
}
