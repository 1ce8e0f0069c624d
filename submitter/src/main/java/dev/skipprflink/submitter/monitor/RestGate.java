package dev.skipprflink.submitter.monitor;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelFutureListener;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandlerAdapter;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultFullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpHeaderNames;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpMethod;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpUtil;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpVersion;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.QueryStringDecoder;
import org.apache.flink.shaded.netty4.io.netty.util.ReferenceCountUtil;

/**
 * Stands before the REST endpoint of a cluster inside this process. Flink always starts one, and
 * serves its web UI there whenever that is on the class path. We drive such a cluster directly, so
 * the endpoint answers nothing, or under {@code --ui} only what a viewer needs.
 */
public final class RestGate implements InboundChannelHandlerFactory {
  enum Access {
    NONE,
    VIEW,
    PROGRAMS
  }

  /** Without it, the endpoint is as Flink made it. */
  static final ConfigOption<Access> ACCESS =
      ConfigOptions.key("skippr.rest.access").enumType(Access.class).noDefaultValue();

  /** Any port, since a tunnel may lead here. Another name is a web page's that resolves to us. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

  /**
   * The JVM's options, which may hold a password that Flink does not mask, and the two GETs that
   * end a job whatever {@code web.cancel.enable} says.
   */
  private static final Pattern WITHHELD = Pattern.compile("/(environment|yarn-cancel|yarn-stop)");

  /**
   * These settings, for an endpoint that answers programs but no web page. Flink lets any site's
   * scripts call it, and a browser names their origin in each request that could change something.
   */
  public static Configuration forPrograms(Configuration settings) {
    return new Configuration(settings).set(ACCESS, Access.PROGRAMS);
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Optional<ChannelHandler> createHandler(
      Configuration settings, Map<String, String> headers) {
    return settings.getOptional(ACCESS).map(Connection::new);
  }

  private static final class Connection extends ChannelInboundHandlerAdapter {
    private final Access access;
    private boolean refused;

    Connection(Access access) {
      this.access = access;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (!refused && message instanceof HttpRequest request && !admits(request)) {
        refused = true;
        FullHttpResponse refusal =
            new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                access == Access.NONE
                    ? HttpResponseStatus.NOT_FOUND
                    : HttpResponseStatus.FORBIDDEN);
        HttpUtil.setContentLength(refusal, 0);
        HttpUtil.setKeepAlive(refusal, false);
        var unused = context.writeAndFlush(refusal).addListener(ChannelFutureListener.CLOSE);
      }
      if (refused) {
        ReferenceCountUtil.release(message);
      } else {
        context.fireChannelRead(message);
      }
    }

    private boolean admits(HttpRequest request) {
      if (access == Access.PROGRAMS) {
        return !request.headers().contains(HttpHeaderNames.ORIGIN) && !isWithheld(request.uri());
      }
      return access == Access.VIEW
          && request.method().equals(HttpMethod.GET)
          && LOOPBACK.matcher(request.headers().get(HttpHeaderNames.HOST, "")).matches()
          && !isWithheld(request.uri());
    }

    private static boolean isWithheld(String uri) {
      try {
        return WITHHELD.matcher(new QueryStringDecoder(uri).path()).find();
      } catch (IllegalArgumentException badEscape) {
        return true;
      }
    }
  }
}
