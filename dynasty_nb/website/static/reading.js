// Shows a page to read within the front page, so that Python goes on loading and a game stays on the table.
const article = document.getElementById("reading");
let shown = null; // the file in the article
let wanted = null;

function adaptLinks(name) {
  for (const link of article.querySelectorAll("a[href^='#'], a[href^='./?']")) {
    const [path, place] = link.getAttribute("href").split("#");
    link.setAttribute("href", path ? `#${place}` : `#read/${name}/${place}`);
  }
}

// Shows it where it was `scrolled` to, or else at the `anchor`. Says whether the page could be fetched.
export async function read(name, anchor, lang, scrolled) {
  const file = (wanted = `${encodeURIComponent(name)}.${lang}.html`);
  if (file !== shown) {
    const response = await fetch(file).catch(() => null);
    const page = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
    if (file !== wanted) return true;
    const text = page && page.querySelector("article");
    shown = text ? file : null;
    article.replaceChildren(...(text ? text.childNodes : []));
    if (!text) return false;
    adaptLinks(name);
    // These have no height until then.
    await Promise.allSettled([...article.querySelectorAll("img[src^='data:']")].map((image) => image.decode()));
  }
  if (scrolled !== undefined) scrollTo(0, scrolled);
  else document.getElementById(anchor)?.scrollIntoView();
  return true;
}
