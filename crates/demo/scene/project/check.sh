# Fails if a page links to a file that is not there.
for target in $(cat ./*.html 2>/dev/null | grep -o 'href="[^"]*"' | cut -d'"' -f2); do
    [ -f "$target" ] || { echo "broken link: $target"; exit 1; }
done
echo "no broken links"
