// Shows a notebook page inside the front page, so that Python keeps loading and a game in progress is not lost.
const article = document.getElementById("reading");
let shown = null; // the file in the article
let title = "";
let wanted = null; // the file most recently requested

function adaptLinks(name) {
  for (const link of article.querySelectorAll("a[href^='#'], a[href^='./?']")) {
    const [path, route] = link.getAttribute("href").split("#");
    link.setAttribute("href", path ? `#${route}` : `#read/${name}/${route}`);
  }
}

// Scrolls to the position `scrolled` if it is given, or else to `anchor`. Returns false if the page cannot be fetched.
export async function showArticle(name, anchor, lang, scrolled) {
  const file = `${encodeURIComponent(name)}.${lang}.html`;
  wanted = file;
  if (file !== shown) {
    const response = await fetch(file).catch(() => null);
    const page = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
    if (file !== wanted) return true;
    const text = page && page.querySelector("article");
    shown = text ? file : null;
    article.replaceChildren(...(text ? text.childNodes : []));
    if (!text) return false;
    title = page.title;
    adaptLinks(name);
    // Inline images have no height until they are decoded, which would shift the scroll position.
    await Promise.allSettled([...article.querySelectorAll("img[src^='data:']")].map((image) => image.decode()));
  }
  if (!article.getClientRects().length) return true; // the visitor has gone on meanwhile
  document.title = title;
  if (scrolled !== undefined) scrollTo(0, scrolled);
  else document.getElementById(anchor)?.scrollIntoView();
  return true;
}
