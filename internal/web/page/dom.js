// Building the page. Strings only ever become text nodes.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// show replaces only the children that have changed, so that selected text and focus survive a refresh.
export function show(parent, ...children) {
  children.filter(Boolean).forEach((child, i) => {
    const node = child instanceof Node ? child : document.createTextNode(child);
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  for (const kept = children.filter(Boolean).length; parent.childNodes.length > kept; ) parent.lastChild.remove();
}

// onButton handles clicks on the buttons that are, or will be, inside parent.
export function onButton(parent, handle) {
  parent.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button) handle(button);
  });
}
