/**
 * Executes one run on TodoMVC. This function is sent into the page, so it may use nothing outside
 * itself. A control is available if it is visible. The application draws at once, so a blocked
 * step costs no timeout.
 *
 * @param {string[]} events
 * @returns {Promise<{verdict: string, step?: number}>}
 */
export async function executeInPage(events) {
  /** @typedef {(control: HTMLElement) => unknown} Action */

  /** @type {(selector: string) => HTMLElement | null} */
  const find = (selector) => document.querySelector(selector);
  /** @type {(position: number) => string} */
  const item = (position) => `#todo-list li:nth-child(${position} of :not(.hidden))`;
  /** @type {(hash: string) => unknown} */
  const arrivalAt = (hash) =>
    location.hash === hash || new Promise((done) => addEventListener("hashchange", done, { once: true }));

  /** @type {(type: string, keyCode: number) => Action} */
  const press = (type, keyCode) => (control) =>
    control.dispatchEvent(new KeyboardEvent(type, { keyCode, which: keyCode, bubbles: true }));
  /** @type {Action} */
  const click = (control) => control.click();
  /** @type {Action} */
  const doubleClick = (control) => control.dispatchEvent(new MouseEvent("dblclick", { bubbles: true }));
  /** @type {Action} */
  const submitText = (control) => press("keypress", 13)(Object.assign(control, { value: "milk" }));
  /** @type {Action} */
  const follow = (link) => {
    const arrival = arrivalAt(link.getAttribute("href") ?? "");
    link.click();
    return arrival;
  };

  /** @type {Map<string, [string, Action]>} */
  const controls = new Map([
    ["add", ["#new-todo", submitText]],
    ["toggle1", [`${item(1)} .toggle`, click]],
    ["toggle2", [`${item(2)} .toggle`, click]],
    ["toggle3", [`${item(3)} .toggle`, click]],
    ["toggleAll", ["#toggle-all", click]],
    ["destroy1", [`${item(1)} .destroy`, click]],
    ["destroy2", [`${item(2)} .destroy`, click]],
    ["edit1", [`${item(1)} label`, doubleClick]],
    ["editCommit", [".editing .edit", submitText]],
    ["editCancel", [".editing .edit", press("keydown", 27)]],
    ["filterAll", ['#filters [href="#/"]', follow]],
    ["filterActive", ['#filters [href="#/active"]', follow]],
    ["filterCompleted", ['#filters [href="#/completed"]', follow]],
    ["clearCompleted", ["#clear-completed", click]],
  ]);

  // Emptying the list is many times quicker than loading the page again.
  for (let button; (button = find(".destroy")); ) button.click();
  const arrival = arrivalAt("#/");
  location.hash = "#/";
  await arrival;

  // Every run starts with two items.
  const setup = ["add", "add"];
  for (const [index, event] of [...setup, ...events].entries()) {
    const [selector, action] = controls.get(event) ?? [];
    if (!selector || !action) throw new Error(`TodoMVC has no event "${event}"; see events.txt`);
    // A destroy button shows only under the pointer, so its row stands in for it.
    const shown = selector.endsWith(".destroy") ? find(selector)?.parentElement : find(selector);
    if (!shown?.checkVisibility()) return { verdict: "blocked", step: index + 1 - setup.length };
    // As under a real pointer, going for another control ends an edit, which may redraw it.
    if (!selector.startsWith(".editing")) find(".editing .edit")?.blur();
    await action(find(selector) ?? shown);
  }
  return { verdict: "pass" };
}
