<?php
// For PHP's own server: uploads lie in the test wiki's folder, and all else is MediaWiki's.
$path = rawurldecode(parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH));
if (!str_starts_with($path, '/images/')) {
    return false;
}
$file = getenv('WIKI_MEDIAWIKI') . $path;
if (str_contains($path, '/../') || !is_file($file)) {
    http_response_code(404);
    exit;
}
header('Content-Type: ' . mime_content_type($file));
header('Content-Length: ' . filesize($file));
readfile($file);
