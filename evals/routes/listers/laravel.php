<?php
// Loads routes/web.php and routes/api.php into Laravel's router, under the prefixes that the
// application's service provider gives them, and prints the routes as JSON.

use Illuminate\Container\Container;
use Illuminate\Events\Dispatcher;
use Illuminate\Routing\Router;
use Illuminate\Support\Facades\Route;

// Debian's Laravel is older than its PHP.
error_reporting(E_ALL & ~E_DEPRECATED);
require 'Illuminate/Routing/autoload.php';
require 'Illuminate/Events/autoload.php';

$router = new Router(new Dispatcher(), new Container());
Route::swap($router);
$router->group([], 'routes/web.php');
$router->group(['prefix' => 'api'], 'routes/api.php');

$rows = [];
foreach ($router->getRoutes() as $route) {
    $takesAll = count($route->methods()) === count(Router::$verbs);
    $handler = str_contains($route->getActionName(), '@') ? $route->getActionMethod() : null;
    // Laravel adds HEAD to every GET.
    foreach ($takesAll ? ['ANY'] : array_diff($route->methods(), ['HEAD']) as $method) {
        $rows[] = [$method, $route->uri(), $handler];
    }
}
echo json_encode($rows), "\n";
