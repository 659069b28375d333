//! The one-word tags that mean something by themselves in a Vue template. Any other is a component.

use crate::lang::descriptor::lists;

const HTML: &str = "a abbr address area article aside audio b base bdi bdo big blockquote body br button \
    canvas caption center cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed \
    fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img \
    input ins kbd label legend li link main map mark math menu meta meter nav noscript object ol optgroup \
    option output p param picture pre progress q rp rt ruby s samp script search section select slot small \
    source span strike strong style sub summary sup table tbody td template textarea tfoot th thead time \
    title tr track tt u ul var video wbr";

const SVG: &str = "animate circle defs desc ellipse filter g image line marker mask metadata mpath path \
    pattern polygon polyline rect set stop svg switch symbol text tspan use view";

const VUE: &str = "component suspense teleport transition";

/// Whether a tag is a component's name in lower case, as `<cart-line>` and `<chip>` are.
pub(super) fn is_kebab_component(tag: &str) -> bool {
    if tag.contains('-') {
        return true;
    }
    let is_one_word = tag.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    !tag.is_empty() && is_one_word && ![HTML, SVG, VUE].iter().any(|tags| lists(tags, tag))
}
