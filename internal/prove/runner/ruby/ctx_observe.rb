# Reports to ctx what RSpec and minitest run, and which files Ruby loads.
# It requires no gem, since Bundler has yet to choose their versions.
module CtxObserve
  def self.list(name)
    File.binread(File.join(__dir__, name)).force_encoding("UTF-8").split("\0").to_h { |item| [item, true] }
  end

  ONLY, SKIP, COVER = %w[only skip cover].map { |name| list(name) }
  LOG = File.open(File.join(__dir__, "log"), "ab").tap { |file| file.sync = true }
  # The tests of a program that a test starts are not the project's.
  NESTED = ENV.key?("CTX_RUBY_IN_TEST")

  class << self
    def text(value)
      value.to_s.dup.force_encoding("UTF-8").scrub
    end

    def json(value)
      case value
      when nil then "null"
      when Numeric then value.to_s
      when Array then "[#{value.map { |item| json(item) }.join(",")}]"
      else "\"#{text(value).gsub(/["\\\x00-\x1f]/) { |c| format("\\u%04x", c.ord) }}\""
      end
    end

    def log(kind, fields = {})
      LOG.write("{#{fields.merge(kind: kind).map { |key, value| "\"#{key}\":#{json(value)}" }.join(",")}}\n")
    end

    # An id holds no address of an object, which differs from run to run.
    def id(name)
      text(name).gsub(/0x\h{8,}/, "0x").tr("\0", " ")
    end

    def wanted?(id)
      !SKIP[id] && (ONLY.empty? || ONLY[id])
    end

    def started(id, name, file, line)
      ENV["CTX_RUBY_IN_TEST"] = "1"
      log(:started, id: id, name: name, file: file && File.expand_path(file, START), line: line)
    end

    def why(error)
      return "" unless error

      frames = Array(error.backtrace).grep_v(%r{/(?:gems|lib/ruby|rubygems-integration)/|ctx_observe|/bin/(?:rspec|bundle)|\A<internal})
      "#{error.class}: #{text(error.message).strip}\n#{frames.map { |frame| text(frame) }.join("\n")}"
    end

    # The id of each example. Namesakes are numbered in the order in which they are written.
    def examples
      @examples ||= begin
        seen = Hash.new(0)
        RSpec.world.all_examples.to_h do |example|
          name = id(titles(example).inject { |a, b| b.start_with?("#", ".", "::") ? a + b : "#{a} #{b}" })
          [example.id, (seen[name] += 1) > 1 ? "#{name} ##{seen[name]}" : name]
        end
      end
    end

    def titles(example)
      own = example.metadata[:description_args].first || "example"
      example.example_group.parent_groups.reverse.map(&:description).push(own.to_s)
    end

    def example_id(example)
      examples[example.id] || id(example.full_description)
    end

    # The method of a spec is numbered by its place, which changes when another is added.
    def test_id(suite, method)
      id("#{suite.name}##{method.to_s.sub(/\Atest_\d{4}_(?!anonymous\z)/, "")}")
    end
  end

  START = Dir.pwd

  module Reporter
    def example_started(example)
      file = example.metadata[:rerun_file_path]
      places = [example.metadata, *example.example_group.parent_groups.map(&:metadata)]
      line = places.find { |place| place[:file_path] == file }&.fetch(:line_number)
      CtxObserve.started(CtxObserve.example_id(example), CtxObserve.titles(example).join("."), file, line)
      super
    end

    def example_finished(example)
      result = example.execution_result
      outcome = { pending: result.pending_exception ? :expected : :skipped }.fetch(result.status, result.status)
      CtxObserve.log(outcome, id: CtxObserve.example_id(example), seconds: result.run_time, message: CtxObserve.why(result.exception))
      super
    end

    def notify_non_example_exception(error, context)
      CtxObserve.log(:broken, id: context.lines.first.strip, message: CtxObserve.why(error))
      super
    end
  end

  module FilterManager
    def prune(examples)
      super.select { |example| CtxObserve.wanted?(CtxObserve.example_id(example)) }
    end
  end

  # The run goes on after a failure, really runs, and writes nothing into the tree.
  module Configuration
    def fail_fast; end

    def dry_run?; end

    def example_status_persistence_file_path
      super if only_failures?
    end
  end

  module Test
    def run
      id = CtxObserve.test_id(self.class, name)
      file, line = method(name).source_location
      # A test that is inherited from another file belongs to that of its class.
      own, = Object.const_source_location(self.class.name) if Module.instance_method(:name).bind(self.class).call
      file, line = own, nil if own && own != file && method(name).owner != self.class
      CtxObserve.started(id, "#{self.class.name}.#{name}", file, line)
      super.tap do
        error = failure.respond_to?(:error) ? failure.error : failure
        outcome = skipped? ? :skipped : passed? ? :passed : :failed
        CtxObserve.log(outcome, id: id, seconds: time, message: outcome == :failed ? CtxObserve.why(error) : "")
      end
    end
  end

  module Suite
    def runnable_methods
      super.select { |method| CtxObserve.wanted?(CtxObserve.test_id(self, method)) }
    end
  end

  # The project's own coverage is turned off, with its floor, which a part of the tests would miss.
  module NoStart
    def start(*); end
  end

  name_of = Module.instance_method(:name)
  hooks = {
    "RSpec::Core::Reporter" => ->(reporter) { reporter.prepend(Reporter) && log(:attached) },
    "RSpec::Core::FilterManager" => ->(manager) { manager.prepend(FilterManager) },
    "RSpec::Core::Configuration" => ->(settings) { settings.prepend(Configuration) },
    "Minitest::Test" => ->(test) { test.prepend(Test).singleton_class.prepend(Suite) && log(:attached) },
    "SimpleCov" => ->(tool) { tool.singleton_class.prepend(NoStart) }
  }
  TracePoint.new(:end) { |point| hooks.delete(name_of.bind(point.self).call)&.call(point.self) }.enable unless NESTED
  TracePoint.new(:script_compiled) do |point|
    file = point.instruction_sequence.absolute_path unless point.eval_script
    log(:loaded, file: file) if file
  end.enable

  unless COVER.empty?
    require "coverage.so"
    Coverage.start(lines: true)
  end
  # The first to be registered is the last to run.
  at_exit do
    [File.expand_path($PROGRAM_NAME, START), *$LOADED_FEATURES].each { |file| log(:loaded, file: file) }
    Coverage.peek_result.each { |file, counts| log(:lines, file: file, counts: counts[:lines]) if COVER[file] } unless COVER.empty?
  end
end
