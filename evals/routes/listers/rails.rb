# Draws config/routes.rb with Action Dispatch, and prints the route set as JSON. The rest of the
# application is not loaded, so the engines and plugins that it mounts are left out.
require "action_controller"
require "json"

# Stands for any part of the application that the routes file names.
module Absent
  def self.const_missing(_name) = self
  def self.method_missing(*) = self
  def self.respond_to_missing?(*) = false
  def self.to_ary = nil
end

ROUTES = ActionDispatch::Routing::RouteSet.new

module Rails
  def self.application = self
  def self.routes = ROUTES
  def self.method_missing(*) = Absent
end

def Object.const_missing(_name) = Absent

class ActionDispatch::Routing::Mapper
  def mount(*) = nil
  def use_doorkeeper(*) = nil
end

load "config/routes.rb"
rows = ROUTES.routes.flat_map do |route|
  verbs = route.verb.empty? ? ["ANY"] : route.verb.split("|")
  verbs.map { |verb| [verb, route.path.spec.to_s, route.defaults[:action]] }
end
puts JSON.generate(rows)
